terraform {
  required_providers {
    restapi = { source = "mastercard/restapi" }
  }
}

provider "restapi" {
  uri                  = "http://127.0.0.1:18480"
  write_returns_object = true
}

# The API adds an `_id` to each route.
resource "restapi_object" "route" {
  count        = 12
  path         = "/routes"
  id_attribute = "_id"
  data         = jsonencode({ port = 8000 + count.index })
}

# The API sorts a team's members.
resource "restapi_object" "team" {
  path = "/teams"
  data = jsonencode({ id = "ops", members = ["web", "api", "db"] })
}

resource "restapi_object" "zone" {
  path = "/zones"
  data = jsonencode({ id = "shop", ttl = 60 })
}
