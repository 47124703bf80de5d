import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.*;
import org.apache.spark.sql.connector.catalog.*;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Gives Delta tables three-part names, so that exported scripts run unchanged.
 *
 * <p>Open-source Delta works only as Spark's own catalog. This one stores the schema
 * CATALOG.SCHEMA there as CATALOG__SCHEMA, and leaves all else, MERGE included, to Delta.
 */
public class NamedCatalog implements StagingTableCatalog, SupportsNamespaces {
    private String name;
    private DelegatingCatalogExtension delta;

    @Override
    public void initialize(String name, CaseInsensitiveStringMap options) {
        this.name = name;
        CatalogManager catalogs = SparkSession.active().sessionState().catalogManager();
        delta = (DelegatingCatalogExtension) catalogs.catalog("spark_catalog");
    }

    @Override
    public String name() {
        return name;
    }

    private String[] stored(String[] schema) {
        return new String[] {name + "__" + String.join(".", schema)};
    }

    private Identifier stored(Identifier table) {
        return Identifier.of(stored(table.namespace()), table.name());
    }

    private StagingTableCatalog staging() {
        return (StagingTableCatalog) delta;
    }

    /** As on Databricks, a table is a Delta table unless it says otherwise. */
    private static Map<String, String> asDelta(Map<String, String> properties) {
        Map<String, String> all = new HashMap<>(properties);
        all.putIfAbsent(PROP_PROVIDER, "delta");
        return all;
    }

    @Override
    public Table loadTable(Identifier table) throws NoSuchTableException {
        return delta.loadTable(stored(table));
    }

    @Override
    public Table createTable(
            Identifier table, Column[] columns, Transform[] parts, Map<String, String> properties)
            throws TableAlreadyExistsException, NoSuchNamespaceException {
        return delta.createTable(stored(table), columns, parts, asDelta(properties));
    }

    @Override
    public StagedTable stageCreate(
            Identifier table, Column[] columns, Transform[] parts, Map<String, String> properties)
            throws TableAlreadyExistsException, NoSuchNamespaceException {
        return staging().stageCreate(stored(table), columns, parts, asDelta(properties));
    }

    @Override
    public StagedTable stageCreateOrReplace(
            Identifier table, Column[] columns, Transform[] parts, Map<String, String> properties)
            throws NoSuchNamespaceException {
        return staging().stageCreateOrReplace(stored(table), columns, parts, asDelta(properties));
    }

    @Override
    public Table alterTable(Identifier table, TableChange... changes) throws NoSuchTableException {
        return delta.alterTable(stored(table), changes);
    }

    @Override
    public boolean dropTable(Identifier table) {
        return delta.dropTable(stored(table));
    }

    @Override
    public void renameTable(Identifier from, Identifier to)
            throws NoSuchTableException, TableAlreadyExistsException {
        delta.renameTable(stored(from), stored(to));
    }

    @Override
    public Identifier[] listTables(String[] schema) throws NoSuchNamespaceException {
        return Arrays.stream(delta.listTables(stored(schema)))
                .filter(table -> table.namespace().length > 0) // not temporary views
                .map(table -> Identifier.of(schema, table.name()))
                .toArray(Identifier[]::new);
    }

    @Override
    public String[][] listNamespaces() throws NoSuchNamespaceException {
        String prefix = name + "__";
        return Arrays.stream(delta.listNamespaces())
                .filter(schema -> schema[0].startsWith(prefix))
                .map(schema -> new String[] {schema[0].substring(prefix.length())})
                .toArray(String[][]::new);
    }

    @Override
    public String[][] listNamespaces(String[] parent) throws NoSuchNamespaceException {
        return parent.length == 0 ? listNamespaces() : new String[0][];
    }

    @Override
    public Map<String, String> loadNamespaceMetadata(String[] schema)
            throws NoSuchNamespaceException {
        return delta.loadNamespaceMetadata(stored(schema));
    }

    @Override
    public void createNamespace(String[] schema, Map<String, String> metadata)
            throws NamespaceAlreadyExistsException {
        delta.createNamespace(stored(schema), metadata);
    }

    @Override
    public void alterNamespace(String[] schema, NamespaceChange... changes)
            throws NoSuchNamespaceException {
        delta.alterNamespace(stored(schema), changes);
    }

    @Override
    public boolean dropNamespace(String[] schema, boolean cascade)
            throws NoSuchNamespaceException, NonEmptyNamespaceException {
        return delta.dropNamespace(stored(schema), cascade);
    }
}
