package provider

import "github.com/hashicorp/terraform-plugin-framework/datasource"

func measurementDataSources() []func() datasource.DataSource { return nil }
