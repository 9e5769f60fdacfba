"""`reproduce`: the two papers' tables from our runs, with a verdict on each quoted figure."""
