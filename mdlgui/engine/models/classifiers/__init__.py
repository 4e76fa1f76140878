"""What the least-squares, logistic and perceptron families are built from."""
