"""What units, control and neutrality add to the terrain."""
