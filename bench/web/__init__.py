"""The local site: scan pasted transcripts, and read the leaderboards."""
