"""What every use case is built from: the request, rights, transactions, the step, and questions."""
