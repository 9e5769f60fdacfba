"""Using a predictor: model files, scoring windows, scanning transcripts, coordinates."""
