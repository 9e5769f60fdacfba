"""The similarity graph of m6AGE and its three embeddings."""
