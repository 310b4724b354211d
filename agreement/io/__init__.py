"""Files, frames and tools' exports in; Ratings out."""
