def test_an_agents_tools_are_read_from_a_folder_of_scripts(workspace):
    made = "import { tool } from 'ai';\nexport const %s = tool({ description: 'Does it.' })"
    workspace.write("t/a.ts", made % "get_order").write("t/b.ts", made % "refund").write("t/b.test.ts", made % "no")
    shop = workspace.edit("gate.yml", "tools.json", "t").load().agents["shop"]
    assert ([tool.name for tool in shop.tools], shop.tool_files) == (["get_order", "refund"], ("t/a.ts", "t/b.ts"))
