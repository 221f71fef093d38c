"""The parts of the Step by step page, a module each."""
