"""Read and write images, tables and outline files."""
