"""The vocal tract as geometry: poses, keypoints, head-to-head mapping, constrictions."""
