"""What any web application of ours needs. The applications are its subpackages."""
