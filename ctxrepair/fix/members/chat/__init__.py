"""A chat model on a server as a member. A `Bug` goes in, and a ballot for each window comes out.

Start at `asking`. `background` finds what the windows do not show, `conversation` words the request,
`replies` finds the code in a reply, and `restating` takes off the context that the model repeated.
"""
