# `make docs` copies this file to a staging folder, beside executed copies of
# the notebooks. The paths below are those of that folder.
project:
  type: website
  output-dir: _docs
  render: ["**/*.ipynb", "**/*.md"]

website:
  title: ensemble_lit
  favicon: assets/icon.svg
  page-navigation: true
  search: true
  page-footer: >-
    After
    [Krogh and Vedelsby (1995)](https://papers.nips.cc/paper/1001-neural-network-ensembles-cross-validation-and-active-learning)
    and
    [Sollich and Krogh (1996)](https://papers.nips.cc/paper/1044-learning-with-ensembles-how-overfitting-can-be-useful).
    Apache-2.0.
  sidebar:
    style: docked
    collapse-level: 1
    contents:
      - text: The puzzle
        href: index.ipynb
      - section: 1. Ambiguity
        contents: "1_ambiguity/*.ipynb"
      - section: 2. Exact theory
        contents: "2_theory/*.ipynb"
      - section: 3. Ensembles on real data
        contents: "3_practice/*.ipynb"
      - section: 4. Guides
        contents: "4_guides/*.ipynb"
      - section: 5. Appendix
        contents: "5_internals/*.ipynb"
      - section: Reference
        contents: "docs/*.md"
      - section: API
        contents: "api/*.md"

execute:
  enabled: false

filters: [assets/site.lua]

format:
  html:
    theme: [default, assets/site.scss]
    # Otherwise a line of a docstring that starts "K." or "(n)" makes a list.
    from: markdown-fancy_lists
    toc: true
    toc-depth: 2
    lang: en-GB
    highlight-style: a11y
    html-math-method:
      method: katex
      url: /katex/
    grid:
      sidebar-width: 290px
      body-width: 820px
      margin-width: 220px
