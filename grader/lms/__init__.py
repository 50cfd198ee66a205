"""The round trip with a learning management system: submissions in, grades out."""
