"""Station 6: what people read and upload, all of it derived from the gradebook."""
