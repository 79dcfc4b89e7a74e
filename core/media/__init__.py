"""Read and write pictures, video and audio."""
