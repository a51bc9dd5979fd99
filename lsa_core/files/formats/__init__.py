"""One parser to a file format. They meet untrusted bytes, so they run under `files.sandbox`."""
