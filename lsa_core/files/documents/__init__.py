"""One parser to a format of document. They meet untrusted bytes, so run in `files.sandbox`."""
