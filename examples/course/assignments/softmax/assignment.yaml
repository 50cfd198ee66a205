title: A softmax classifier
