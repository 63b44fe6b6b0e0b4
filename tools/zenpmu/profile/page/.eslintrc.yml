# SPDX-License-Identifier: GPL-2.0-only
root: true
extends: eslint:recommended
env: {browser: true, es6: true}
parserOptions: {ecmaVersion: 2019}
rules:
  curly: error
  eqeqeq: error
  indent: [error, 2]
  no-eval: error
  no-var: error
  prefer-const: error
  quotes: [error, single]
  semi: error
  # Names are other people's text.
  no-restricted-properties: [error, {property: innerHTML}, {property: outerHTML}, {property: insertAdjacentHTML}]
