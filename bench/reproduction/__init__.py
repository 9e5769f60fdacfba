"""`reproduce`: figures quoted from papers, held against arithmetic and against our own runs."""
