"""Dataset cards, download, readers of users' files, and splits."""
