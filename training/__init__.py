"""The scripts that make the small weights which ship with the engine."""
