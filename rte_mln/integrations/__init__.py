"""One thin module for each outside framework. Import the one that you use."""
