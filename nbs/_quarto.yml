# Only nbdev-docs and nbdev-preview read this file. They would show pages with
# no outputs, so it stops them. The site's settings are in ../_quarto.yml.
project:
  type: website
  pre-render: python3 -c "raise SystemExit('Build this site with make docs.')"
