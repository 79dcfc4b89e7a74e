"""The words under the picture: spelling, transcription, stress and pitch."""
