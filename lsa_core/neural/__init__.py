"""Fetching and running the pretrained encoders, with onnxruntime."""
