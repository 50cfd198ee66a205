"""What can be said of a case, in words that complete "Your code fails where ..."."""
