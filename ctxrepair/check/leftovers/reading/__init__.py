"""Reading a change and the project around it as plain text. Every generator asks these modules.

diff          the change as blocks of removed and added lines, and the files that moved
search        which files hold a name, and on which lines
lines, paths  what a line or a path gives away in any language
habits        which files changed together
"""
