"""What PyTorch needs beyond its adapter. Nothing here imports it unless it is in use."""
