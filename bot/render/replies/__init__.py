"""The wording of each use case's replies, questions and audit lines, in one module for each group of use cases.

A plain `str` is Markdown, with users' text already escaped.
"""
