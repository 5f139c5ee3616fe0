"""Templates. An instance is declared afresh from the syntax of its pattern, with the parameters bound."""
