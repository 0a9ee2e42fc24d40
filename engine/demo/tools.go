package demo

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcploupe/engine/jsondoc"
)

const (
	orderID = `"id": {"type": "string", "pattern": "^A-[0-9]{4}$", "description": "The order's number, such as A-1001"}`

	lines = `{"type": "array", "minItems": 1, "description": "What is ordered", "items": {
		"type": "object", "required": ["sku", "quantity"], "properties": {
			"sku": {"type": "string", "enum": ["BEAN-ETH", "BEAN-COL", "MUG-01", "GRIND-H"], "description": "The product"},
			"quantity": {"type": "integer", "minimum": 1, "maximum": 20, "description": "How many"}}}}`

	orderSchema = `{"type": "object", "required": ["id", "customer", "status", "total"], "properties": {` + orderID + `,
		"customer": {"type": "string"}, "status": {"type": "string", "enum": ["open", "shipped"]},
		"date": {"type": "string", "format": "date"}, "total": {"type": "number"}, "items": ` + lines + `}}`

	searchSchema = `{"type": "object", "required": ["customer"], "properties": {
		"customer": {"type": "string", "minLength": 1, "description": "All or part of the customer's e-mail address"},
		"status": {"type": "string", "enum": ["open", "shipped"], "description": "Only orders in this state"},
		"skus": {"type": "array", "items": {"type": "string"}, "description": "Only orders with one of these products"},
		"range": {"type": "object", "description": "Only orders of these days", "required": ["from"], "properties": {
			"from": {"type": "string", "format": "date", "description": "The first day"},
			"to": {"type": "string", "format": "date", "description": "The last day"}}}}}`
)

func newTool(name, description, input, output string, readOnly, destructive bool) mcp.Tool {
	tool := mcp.NewToolWithRawSchema(name, description, []byte(input))
	tool.Annotations = mcp.ToolAnnotation{ReadOnlyHint: &readOnly, DestructiveHint: &destructive, OpenWorldHint: new(false)}
	if output != "" {
		tool.RawOutputSchema = []byte(output)
	}
	return tool
}

func addTools(s *server.MCPServer) {
	s.AddTool(newTool("search_orders", "Find a customer's orders, by state, product or date.", searchSchema,
		`{"type": "object", "required": ["orders"], "properties": {"orders": {"type": "array", "items": `+orderSchema+`}}}`,
		true, false), mcp.NewTypedToolHandler(searchOrders))
	s.AddTool(newTool("get_order", "Show one order with its items.",
		`{"type": "object", "required": ["id"], "properties": {`+orderID+`}}`, orderSchema,
		true, false), getOrder)
	s.AddTool(newTool("quote_order", "Work out what an order would cost, without placing it.",
		`{"type": "object", "required": ["items"], "properties": {"items": `+lines+`,
			"express": {"type": "boolean", "default": false, "description": "Deliver on the next day, for 5 euros"}}}`,
		`{"type": "object", "required": ["total"], "properties": {"total": {"type": "number"}}}`,
		true, false), mcp.NewTypedToolHandler(quoteOrder))
	s.AddTool(newTool("count_stock", "Count the stock shelf by shelf, and report progress on the way.",
		`{"type": "object", "properties": {"pause": {"type": "integer", "minimum": 0, "maximum": 10000, "default": 400,
			"description": "Milliseconds that each shelf takes"}}}`, "",
		true, false), countStock)
	s.AddTool(newTool("refund_order", "Refund an order in full, once the user has confirmed it.",
		`{"type": "object", "required": ["id"], "properties": {`+orderID+`}}`, "",
		false, true), refundOrder)
}

func structured[T any](value T) *mcp.CallToolResult {
	return mcp.NewToolResultStructured(value, jsondoc.Of(value).Raw())
}

type search struct {
	Customer, Status string
	SKUs             []string
	Range            struct{ From, To string }
}

func (s *search) misses(o order) bool {
	hasProduct := slices.ContainsFunc(o.Items, func(l line) bool { return slices.Contains(s.SKUs, l.SKU) })
	return !strings.Contains(o.Customer, s.Customer) || s.Status != "" && o.Status != s.Status ||
		len(s.SKUs) > 0 && !hasProduct || o.Date < s.Range.From || s.Range.To != "" && o.Date > s.Range.To
}

func searchOrders(_ context.Context, _ mcp.CallToolRequest, s search) (*mcp.CallToolResult, error) {
	return structured(map[string][]order{"orders": slices.DeleteFunc(slices.Clone(orders), s.misses)}), nil
}

func getOrder(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	o, found := findOrder(request.GetString("id", ""))
	if !found {
		return noSuchOrder(request), nil
	}
	return structured(o), nil
}

func noSuchOrder(request mcp.CallToolRequest) *mcp.CallToolResult {
	return mcp.NewToolResultErrorf("There is no order %s. Use search_orders to find its number.", request.GetString("id", ""))
}

type basket struct {
	Items   []line
	Express bool
}

func quoteOrder(_ context.Context, _ mcp.CallToolRequest, b basket) (*mcp.CallToolResult, error) {
	total := 0.0
	if b.Express {
		total = 5
	}
	for _, item := range b.Items {
		if i := slices.IndexFunc(products, func(p product) bool { return p.SKU == item.SKU }); i >= 0 {
			total += products[i].Price * float64(item.Quantity)
		}
	}
	return structured(map[string]float64{"total": total}), nil
}

func countStock(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var counted strings.Builder
	for i, p := range products {
		if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
			progress := map[string]any{"progressToken": meta.ProgressToken, "progress": i, "total": len(products), "message": "Counting " + p.Name}
			if err := reportProgress(ctx, progress); err != nil {
				return nil, err
			}
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Duration(request.GetInt("pause", 400)) * time.Millisecond):
		}
		fmt.Fprintf(&counted, "%3d × %s\n", p.InStock, p.Name)
	}
	return mcp.NewToolResultText(counted.String()), nil
}

var refundQuestion = jsondoc.MustParse(`{"type": "object", "required": ["confirm"], "properties": {
	"confirm": {"type": "boolean", "title": "Refund it"},
	"reason": {"type": "string", "enum": ["damaged", "late", "unwanted"], "description": "Why it came back"}}}`)

func refundOrder(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	o, found := findOrder(request.GetString("id", ""))
	if !found {
		return noSuchOrder(request), nil
	}
	answer := server.ElicitationResponse(request.Params.InputResponses, "refund")
	if answer == nil {
		question := mcp.ElicitationParams{Message: fmt.Sprintf("Refund €%.2f to %s?", o.Total, o.Customer), RequestedSchema: refundQuestion}
		return server.NewInputRequestBuilder("").Elicit("refund", question).ToolResult(), nil
	}
	if answer.Action != mcp.ElicitationResponseActionAccept || !jsondoc.Of(answer.Content).Get("confirm").IsTrue() {
		return mcp.NewToolResultText("Order " + o.ID + " was not refunded."), nil
	}
	return mcp.NewToolResultText(fmt.Sprintf("Refunded €%.2f for order %s.", o.Total, o.ID)), nil
}
