#!/bin/sh
# Gives a service a certificate, once: EventStoreDB asks for passwords only over TLS, and a worker speaks nothing else.
# Usage: make-certificates FOLDER HOST. The authority's key is thrown away, so it can vouch for nothing else.
set -eu
cd "$1"
[ -s node/node.crt ] && exit 0

authority_key=$(mktemp)
trap 'rm -f "$authority_key"' EXIT
request='openssl req -x509 -newkey rsa:3072 -nodes -days 3650'
$request -subj "/CN=Testimony $2 authority" -keyout "$authority_key" -out authority/ca.crt \
  -addext 'keyUsage=critical,keyCertSign'
# EventStoreDB insists on this common name. Others go by the alternative names.
$request -subj '/CN=eventstoredb-node' -keyout node/node.key -out node/node.crt \
  -CA authority/ca.crt -CAkey "$authority_key" \
  -addext 'basicConstraints=critical,CA:FALSE' \
  -addext 'keyUsage=critical,digitalSignature,keyEncipherment' \
  -addext 'extendedKeyUsage=serverAuth,clientAuth' \
  -addext "subjectAltName=DNS:$2,DNS:localhost,IP:127.0.0.1"
