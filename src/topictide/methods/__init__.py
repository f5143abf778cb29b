"""The clustering methods of the source papers, behind one protocol. Arrays in, arrays out."""
