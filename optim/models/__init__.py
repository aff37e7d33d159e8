"""The tanh network and the Sugeno ANFIS: forward passes, compiled fitness and trainers."""
