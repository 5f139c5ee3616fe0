"""Text, positions, and open buffers over the disk."""
