"""Tables and saved models, in and out."""
