"""The demo's courses, made from the sample files through the services that real ones use."""
