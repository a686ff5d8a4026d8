# The worker of `marathon sweep --executor kubernetes`. For the same evidence, use the Node.js version that you use at home.
ARG NODE_VERSION=22

FROM node:${NODE_VERSION} AS build
WORKDIR /source
COPY . .
RUN node scripts/ready.js --omit=dev && npm pack --ignore-scripts \
  && mkdir /opt/marathon && tar -xzf marathon-sre-*.tgz --strip-components=1 -C /opt/marathon \
  && mv node_modules /opt/marathon/

FROM node:${NODE_VERSION}-slim
COPY --from=build /opt/marathon /opt/marathon
# An image that is built on this one puts an outside agent's files here.
WORKDIR /agent
USER 999
