"""What a reference's source shows that it means, where the comparison alone cannot tell."""
