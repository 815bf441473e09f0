"""Explore Markov chain Monte Carlo in the terminal."""
