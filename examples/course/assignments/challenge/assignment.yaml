title: A classification challenge
