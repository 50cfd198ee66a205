title: Attention
