"""TF-IDF, top-k and nearest neighbours on sparse matrices."""
