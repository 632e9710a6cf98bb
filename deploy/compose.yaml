# Three roles, of which none has both the network and the key. See docs/container.md.
name: skillcdr

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 512m
  pids_limit: 128

services:
  # Downloads into the inbox: compose run --rm fetcher SOURCE...
  fetcher:
    <<: *confined
    image: localhost/skillcdr
    profiles: [fetch]
    entrypoint: [/skillcdr, fetch, --out, /inbox]
    networks: [fetch]
    environment:
      HTTPS_PROXY: ${HTTPS_PROXY:-}
      SSL_CERT_FILE: /ca.pem
    volumes:
      - skills-inbox:/inbox
      - ${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}:/ca.pem:ro

  # Holds the key, and vets whatever appears in the inbox.
  vault-skills:
    <<: *confined
    image: localhost/skillcdr
    build: {context: ., dockerfile: Containerfile}
    network_mode: none
    restart: unless-stopped
    volumes:
      - skills-inbox:/inbox:ro
      - skills-state:/state
      - skills-deliveries:/app/exports
      - skills-public-key:/keys

  # Starts only if every delivered skill verifies. Put your agent's image and
  # command here, and copy /skillcdr into that image.
  agent:
    <<: *confined
    image: localhost/skillcdr
    entrypoint: [/skillcdr, verify, /app/exports, --pub, /keys/key.pub, --]
    command: [/skillcdr, --version]
    network_mode: none
    depends_on: [vault-skills]
    restart: on-failure # the key may not be there yet at the first start
    volumes:
      - skills-deliveries:/app/exports:ro
      - skills-public-key:/keys:ro
      - agent-state:/state # the newest revocation list seen, so that a rollback shows

networks:
  fetch:

volumes:
  skills-inbox:
  skills-state:
  skills-deliveries:
  skills-public-key:
  agent-state:
