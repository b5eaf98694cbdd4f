resource "azurerm_capacity_reservation_group" "gpu" {
  name                = "gpu"
  resource_group_name = "example"
  location            = "East US"
}

resource "azurerm_capacity_reservation" "over" {
  name                          = "over"
  capacity_reservation_group_id = azurerm_capacity_reservation_group.gpu.id
  sku {
    name     = "Standard_NC24ads_A100_v4"
    capacity = 3
  }
}

resource "azurerm_cognitive_account" "models" {
  name                = "models"
  resource_group_name = "example"
  location            = "eastus"
  kind                = "OpenAI"
  sku_name            = "S0"
}

resource "azurerm_cognitive_deployment" "over" {
  name                 = "over"
  cognitive_account_id = azurerm_cognitive_account.models.id
  model {
    format = "OpenAI"
    name   = "gpt-4o"
  }
  sku {
    name     = "GlobalProvisionedManaged"
    capacity = 150
  }
}

resource "azurerm_cognitive_deployment" "by_the_token" {
  name                 = "by-the-token"
  cognitive_account_id = azurerm_cognitive_account.models.id
  model {
    format = "OpenAI"
    name   = "gpt-4o-mini"
  }
  sku {
    name     = "GlobalStandard"
    capacity = 5000
  }
}
