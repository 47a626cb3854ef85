# Testimony on one machine. See docs/deployment.md.
name: testimony

services:
  server:
    build: &image
      context: ..
      dockerfile: docker/Dockerfile
      target: server
    restart: unless-stopped
    depends_on:
      postgres: { condition: service_healthy }
      eventstore: { condition: service_healthy }
    env_file:
      - { path: server.env, required: false }
    environment:
      DATABASE_URL: postgres://testimony:${POSTGRES_PASSWORD}@postgres:5432/testimony
      EVENTSTORE_URL: esdb://admin:${EVENTSTORE_PASSWORD}@eventstore:2113?tlsCAFile=/certificates/authority/ca.crt
    ports: ['127.0.0.1:4000:4000']
    networks: [default, stores]
    volumes:
      - data:/data
      - backups:/backups
      - authority:/certificates/authority:ro
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    shm_size: 1gb
    stop_grace_period: 1m

  # It reaches the server as a worker on any other machine does: over TLS, and with no way to the stores.
  worker:
    build: { <<: *image, target: worker }
    command: [testimony, worker, --server, 'https://gateway:4443', --name, compose]
    restart: unless-stopped
    depends_on:
      gateway: { condition: service_healthy }
    environment:
      TESTIMONY_PAIRING_KEY: ${WORKER_PAIRING_KEY:-}
      NODE_EXTRA_CA_CERTS: /certificates/authority/ca.crt
    networks: [workers]
    volumes:
      - worker:/data
      - gateway-authority:/certificates/authority:ro
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    shm_size: 1gb
    stop_grace_period: 15s

  gateway:
    build: *image
    command:
      - sh
      - -c
      - >-
        make-certificates /certificates gateway && exec socat
        OPENSSL-LISTEN:4443,fork,reuseaddr,nodelay,verify=0,cert=/certificates/node/node.crt,key=/certificates/node/node.key
        TCP:server:4000,nodelay
    restart: unless-stopped
    depends_on:
      server: { condition: service_healthy }
    healthcheck:
      test: [CMD, socat, /dev/null, 'OPENSSL:localhost:4443,cafile=/certificates/authority/ca.crt']
      interval: 5s
      retries: 24
    networks: [default, workers]
    volumes:
      - gateway-authority:/certificates/authority
      - gateway-certificate:/certificates/node
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: testimony
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put one in docker/.env, such as from openssl rand -hex 24}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --data-checksums
    healthcheck:
      # Over TCP, which the server that only initialises the database does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=testimony]
      interval: 5s
      retries: 24
    networks: [stores]
    volumes: ['postgres:/var/lib/postgresql/data']

  # With passwords even on a private network, because the server's browser opens other people's pages.
  eventstore:
    image: kurrentplatform/kurrentdb:26.0.3
    restart: unless-stopped
    depends_on:
      certificates: { condition: service_completed_successfully }
    environment:
      KURRENTDB_DEFAULT_ADMIN_PASSWORD: ${EVENTSTORE_PASSWORD:?Put one in docker/.env, such as from openssl rand -hex 24}
      KURRENTDB_DEFAULT_OPS_PASSWORD: ${EVENTSTORE_PASSWORD}
      KURRENTDB_CERTIFICATE_FILE: /certificates/node/node.crt
      KURRENTDB_CERTIFICATE_PRIVATE_KEY_FILE: /certificates/node/node.key
      KURRENTDB_TRUSTED_ROOT_CERTIFICATES_PATH: /certificates/authority
      KURRENTDB_RUN_PROJECTIONS: None
      KURRENTDB_TELEMETRY_OPTOUT: 'true'
    networks: [stores]
    volumes:
      - eventstore:/var/lib/kurrentdb
      - authority:/certificates/authority:ro
      - node-certificate:/certificates/node:ro

  certificates:
    build: *image
    command: [make-certificates, /certificates, eventstore]
    network_mode: none
    healthcheck: { disable: true }
    volumes:
      - authority:/certificates/authority
      - node-certificate:/certificates/node

networks:
  stores: { internal: true }
  workers:

volumes:
  data:
  backups:
  postgres:
  eventstore:
  authority:
  node-certificate:
  worker:
  gateway-authority:
  gateway-certificate:
