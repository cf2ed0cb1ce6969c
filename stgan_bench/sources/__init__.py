"""What a file or a simulator holds, read once and not yet split."""
